package io.fjm2;

import io.fjm2.testing.JoramSuite;

class JoramTest extends JoramSuite {}
