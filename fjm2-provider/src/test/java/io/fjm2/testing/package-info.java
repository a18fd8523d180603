/** Support for the tests of the provider and of the modules nested in it. */
package io.fjm2.testing;
