package io.fjm2.javax;

import io.fjm2.testing.JoramSuite;

class JoramTest extends JoramSuite {}
