package io.fjm2.store.wire;

import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What became of a link's numbered requests. It is journaled with their effects, so that a request
 * that is sent again has the same outcome and no second effect.
 */
public final class Outcomes {
  private record Refused(long first, long last, Refusal why) {}

  private final ArrayDeque<Refused> refused = new ArrayDeque<>(1);
  private long decided;

  public static Outcomes read(ByteReader in) {
    Outcomes outcomes = new Outcomes();
    outcomes.decided = in.readNumber();
    for (Refusal why = Refusal.read(in); why != null; why = Refusal.read(in)) {
      outcomes.refused.add(new Refused(in.readNumber(), in.readNumber(), why));
    }
    return outcomes;
  }

  public void writeTo(ByteWriter out) {
    out.writeNumber(decided);
    for (Refused range : refused) {
      Refusal.write(out, range.why());
      out.writeNumber(range.first());
      out.writeNumber(range.last());
    }
    Refusal.write(out, null);
  }

  /** Returns the number of the last request that has an outcome. */
  public long decided() {
    return decided;
  }

  public void decide(long number, @Nullable Refusal why) {
    decided = number;
    if (why != null) {
      Refused last = refused.peekLast();
      boolean follows = last != null && last.why() == why && last.last() == number - 1;
      refused.add(new Refused(follows ? refused.removeLast().first() : number, number, why));
    }
  }

  /** Forgets the refusals that the client has heard of. */
  public void forgetThrough(long number) {
    while (!refused.isEmpty() && refused.getFirst().last() <= number) {
      refused.removeFirst();
    }
  }

  /** Returns why a request was refused, or null. Ask in rising order: it forgets earlier ones. */
  public @Nullable Refusal takeRefusal(long number) {
    forgetThrough(number - 1);
    Refused first = refused.peekFirst();
    return first != null && first.first() <= number ? first.why() : null;
  }
}
