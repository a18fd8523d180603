package io.fjm2.race.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class PageTest {
  private static final String HEADLINE =
      """
      @headline\t--runs 3\ta test machine
      fjm2-epoll\t\tRATE=900
      fjm2-epoll\t\tRATE=1000
      fjm2-epoll\t\tRATE=1100
      fjm2-nio\t\tRATE=220
      aeron\t\tRATE=200
      jgroups\t\tRATE=100
      fjm2-nio\tsize=1000\tRATE=95
      jgroups\tsize=1000\tRATE=190
      raw\tsize=1000\tRATE=100
      """;

  @TempDir Path folder;

  private Results results(String text) throws IOException {
    return Results.read(Files.writeString(folder.resolve("results.tsv"), text));
  }

  private String render(String results) throws IOException {
    Page.render(results(results), folder.resolve("page.md"), Path.of("../README.md"));
    return Files.readString(folder.resolve("page.md"));
  }

  @Test
  void recordingOneSuiteKeepsTheOthers() throws IOException {
    Results results = results(HEADLINE.replace("\n", "\r\n") + "@loss\t\told\naeron\t\tRATE=1\n");
    List<Outcome> headline = results.standings(Suite.HEADLINE).outcomes();
    Outcome failed =
        new Outcome(
            Case.parse("loss=1"),
            "aeron:a=b",
            Map.of(Figure.RATE, 12_345_000.0),
            List.of("one", "two"),
            Optional.of("stalled"));
    Results.Entry entry = new Results.Entry("--runs 1", "new", List.of(failed));
    results.put(Suite.LOSS, entry);
    results.write(folder.resolve("results.tsv"));

    Results read = Results.read(folder.resolve("results.tsv"));
    assertThat(read.entries()).containsEntry(Suite.LOSS, entry);
    assertThat(read.standings(Suite.HEADLINE).outcomes()).hasSize(9).isEqualTo(headline);
  }

  @Test
  void aDamagedFileIsRefusedWithItsLine() {
    assertThatIOException()
        .isThrownBy(() -> results("@loss\naeron\t\tRATE=fast\n"))
        .withMessageContainingAll("line 2", "fast");
  }

  @Test
  void judgesRatesAgainstFloorsAndTakesEitherOfTwoGoals() throws IOException {
    assertThat(Targets.markdown(results(HEADLINE)))
        .contains(
            "| 100 B | held: 5.00 × best peer (≥ 5) | **missed**: 1.10 × best peer (≥ 1.2) |",
            "| 1,000 B |  | held: 0.500 × best peer (≥ 1.2) or 0.950 × raw datagrams (≥ 0.9) |")
        .doesNotContain("broker", "round trip");
  }

  @Test
  void judgesTimesAgainstCeilingsAndAFailureAsAMiss() throws IOException {
    String start =
        """
        @start
        fjm2-epoll\tworkload=start\tFIRST_DELIVERY=501 LATER_CONNECTION=0.2
        fjm2-nio\tworkload=start\tFIRST_DELIVERY=1\tdamaged
        """;
    assertThat(Targets.markdown(results(start)))
        .contains("| **missed**: 501 (≤ 500) | **missed**: a trial failed |", "held: 0.200 (≤ 1)");
  }

  @Test
  void listsOnlyTheLosses() throws IOException {
    assertThat(Targets.losses(results(HEADLINE)))
        .endsWith("--:|\n| Throughput | 1,000 B | messages/s |  | 0.500 |\n");
  }

  @Test
  void keepsProseEmptiesStaleBlocksAndSettles() throws IOException {
    Files.writeString(
        folder.resolve("page.md"),
        "Before $1.\n<!-- race:headline -->\nstale\n<!-- /race -->\nBetween.\n<!-- race:wan -->stale<!-- /race -->\n");
    String page = render(HEADLINE);
    assertThat(page)
        .containsSubsequence(
            "Before $1.",
            "| 100 B | messages/s | 1,000 ±10% | 220 | 200 | 100 |  | 5.00 | 1.10 |",
            "Between.",
            "a test machine",
            "## Targets",
            "udp-new.xml")
        .doesNotContain("stale", Suite.WAN.title, "race:loss ");
    assertThat(render(HEADLINE)).isEqualTo(page);
  }

  @Test
  void refusesAnOpenBlockRatherThanSwallowProse() {
    assertThatIllegalArgumentException()
        .isThrownBy(() ->
            Page.fill(
                "<!-- race:a -->\nProse.\n<!-- race:b --><!-- /race -->", Map.of("a", "", "b", "")))
        .withMessageContaining("race:a");
  }

  @Test
  void drawsBarsToScale() throws Exception {
    render(HEADLINE);
    NodeList bars =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("charts/headline.svg").toFile())
            .getElementsByTagName("rect");
    assertThat(bars.getLength()).isEqualTo(7);
    assertThat(List.of(0, 2))
        .map(i -> ((Element) bars.item(i)).getAttribute("width"))
        .containsExactly("195.5", "39.1");
  }
}
