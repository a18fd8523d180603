package io.fjm2.race.runner;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a trial gave. One that fails after it was measured keeps its figures. */
record Outcome(
    Heat heat, Map<Figure, Double> figures, List<String> notes, Optional<String> failure) {}
