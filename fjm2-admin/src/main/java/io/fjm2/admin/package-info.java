/** The admin's HTTP side: settings, who may do what, the API, the metrics and the console. */
package io.fjm2.admin;
