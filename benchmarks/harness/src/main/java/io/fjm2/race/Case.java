package io.fjm2.race;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One workload under one set of conditions, the same for every contender.
 *
 * @param changes the settings that differ from their defaults
 */
public record Case(Map<Setting, String> changes) {
  public static final Case STANDARD = new Case(Map.of());

  /** Reads what {@link #toString} wrote. */
  public static Case parse(String text) {
    Case result = STANDARD;
    for (Map.Entry<String, String> pair : Pairs.parse(text, " ").entrySet()) {
      result = result.with(constant(Setting.class, pair.getKey()), pair.getValue());
    }
    return result;
  }

  public Case with(Setting setting, String value) {
    Map<Setting, String> copy = new EnumMap<>(Setting.class);
    copy.putAll(changes);
    copy.put(setting, setting.validate(value));
    copy.remove(setting, setting.standard());
    return new Case(copy);
  }

  public Case without(Setting setting) {
    return with(setting, setting.standard());
  }

  /** Tells whether the setting differs from its default. */
  public boolean has(Setting setting) {
    return changes.containsKey(setting);
  }

  public String text(Setting setting) {
    return changes.getOrDefault(setting, setting.standard());
  }

  public int number(Setting setting) {
    return Integer.parseInt(text(setting));
  }

  /** Returns how many ordered streams a subscriber gets: one from each publishing session. */
  public int streams() {
    return number(Setting.PUBLISHERS) * number(Setting.SESSIONS);
  }

  /** Only for a case that has a {@link Setting#LINK}. */
  public long linkBitsPerSecond() {
    return Long.parseLong(text(Setting.LINK).replace("mbit", "")) * 1_000_000;
  }

  public <E extends Enum<E>> E choice(Setting setting, Class<E> type) {
    return constant(type, text(setting));
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String word) {
    return Enum.valueOf(type, word.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  @Override
  public String toString() {
    return changes.entrySet().stream()
        .map(entry -> entry.getKey().key() + "=" + entry.getValue())
        .collect(Collectors.joining(" "));
  }
}
