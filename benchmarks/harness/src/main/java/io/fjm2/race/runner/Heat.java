package io.fjm2.race.runner;

import io.fjm2.race.Case;
import java.time.Duration;

/** One contender in one case: what a trial runs, once in every run of the race. */
record Heat(Case race, Entrant entrant, Duration minWarmup, Duration maxWarmup, Duration measure) {}
