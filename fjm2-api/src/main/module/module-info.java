/** URLs, options, counters and events. */
module io.fjm2.api {
  exports io.fjm2.api;
  exports io.fjm2.api.admin to
      io.fjm2.norm,
      io.fjm2.provider;
}
