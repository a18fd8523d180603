package io.fjm2.jms.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Named values in the order that they were set: a message's properties, or a map body. Encoded, it
 * is a name and a typed value for each. A small received table is searched where it lies.
 */
public final class FieldTable {
  private static final int MAX_SEARCHED_BYTES = 512;
  private static final int MAX_SEARCHED_FIELDS = 16;
  private static final Object[] NO_SLOTS = {};

  private byte @Nullable [] encoded;
  private int start;
  private int end;

  /** Where the field after the last one found starts: fields are mostly read in order. */
  private int resume;

  /** Names and values by turns. */
  private @Nullable Object[] slots = NO_SLOTS;

  private int used;
  private @Nullable Map<String, Integer> slotByName;

  public FieldTable() {}

  /** Reads lazily, so any method may throw {@link MalformedException}. */
  public FieldTable(byte[] encoded, int start, int end) {
    this.encoded = encoded;
    this.start = start;
    this.end = end;
    this.resume = start;
  }

  /** Returns null for a missing field too. */
  public @Nullable Object get(String name) {
    byte[] bytes = encoded;
    if (bytes != null && end - start <= MAX_SEARCHED_BYTES) {
      return search(bytes, name);
    }
    decode();
    int slot = slotOf(name);
    return slot < 0 ? null : slots[slot + 1];
  }

  public boolean contains(String name) {
    decode();
    return slotOf(name) >= 0;
  }

  public boolean isEmpty() {
    return encoded == null ? used == 0 : start == end;
  }

  /** Returns a new list. */
  public List<String> names() {
    decode();
    List<String> names = new ArrayList<>(used / 2 + 1);
    for (int slot = 0; slot < used; slot += 2) {
      names.add(nameAt(slot));
    }
    return names;
  }

  /** Takes a value for which {@link Values#isSupported} holds. */
  public void put(String name, @Nullable Object value) {
    decode();
    store(name, value);
  }

  public void writeTo(ByteWriter out) {
    if (encoded != null) {
      out.write(encoded, start, end - start);
      return;
    }
    for (int slot = 0; slot < used; slot += 2) {
      out.writeText(nameAt(slot));
      Values.write(out, slots[slot + 1]);
    }
  }

  private @Nullable Object search(byte[] bytes, String name) {
    ByteReader in = new ByteReader(bytes, resume, end);
    do {
      if (in.remaining() == 0) {
        in.rewind(start);
        if (start == resume) {
          break;
        }
      }
      if (in.readTextEquals(name)) {
        Object value = Values.read(in);
        resume = in.position();
        return value;
      }
      Values.skip(in);
    } while (in.position() != resume);
    return null;
  }

  private void decode() {
    if (encoded != null) {
      for (ByteReader in = new ByteReader(encoded, start, end); in.remaining() > 0; ) {
        store(in.readText(), Values.read(in));
      }
      encoded = null;
    }
  }

  private void store(String name, @Nullable Object value) {
    int slot = slotOf(name);
    if (slot < 0) {
      slot = used;
      if (slot == slots.length) {
        grow();
      }
      slots[slot] = name;
      used += 2;
      if (slotByName != null) {
        slotByName.put(name, slot);
      }
    }
    slots[slot + 1] = value;
  }

  private void grow() {
    slots = used == 0 ? new Object[MAX_SEARCHED_FIELDS] : Arrays.copyOf(slots, used * 2);
    if (slotByName == null && used >= 2 * MAX_SEARCHED_FIELDS) {
      slotByName = new HashMap<>();
      for (int slot = 0; slot < used; slot += 2) {
        slotByName.put(nameAt(slot), slot);
      }
    }
  }

  private int slotOf(String name) {
    if (slotByName != null) {
      return slotByName.getOrDefault(name, -1);
    }
    int hash = name.hashCode();
    for (int slot = 0; slot < used; slot += 2) {
      String other = nameAt(slot);
      if (other.hashCode() == hash && other.equals(name)) {
        return slot;
      }
    }
    return -1;
  }

  private String nameAt(int slot) {
    return (String) Objects.requireNonNull(slots[slot]);
  }
}
