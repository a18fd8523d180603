/** What the admin knows of the daemons, in memory only. It has no servlet, thread or clock. */
package io.fjm2.admin.directory;
