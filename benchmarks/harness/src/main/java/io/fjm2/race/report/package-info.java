/** What is made of outcomes: tables, charts, targets, the data file and the page. */
package io.fjm2.race.report;
