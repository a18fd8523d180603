/** What fjm2d and the admin exchange: JSON records over HTTP, and announcements over UDP. */
package io.fjm2.api.admin;
