package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a trial gave. One that fails after it was measured keeps its figures. */
public record Outcome(
    Case race,
    String contender,
    Map<Figure, Double> figures,
    List<String> notes,
    Optional<String> failure) {}
