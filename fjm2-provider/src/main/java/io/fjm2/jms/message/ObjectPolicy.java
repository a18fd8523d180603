package io.fjm2.jms.message;

import io.fjm2.api.LogText;
import io.fjm2.jms.Errors;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what a received ObjectMessage may hold: any host on the network can send one. */
public final class ObjectPolicy {
  /** For bytes that this JVM wrote itself. */
  static final ObjectPolicy OWN_OBJECTS = new ObjectPolicy(List.of("*"), Integer.MAX_VALUE);

  private static final ObjectInputFilter JDK_VALUES =
      ObjectInputFilter.Config.createFilter(
          """
          java.lang.Object;java.lang.String;java.lang.StringBuffer;java.lang.StringBuilder;\
          java.lang.Boolean;java.lang.Character;java.lang.Number;java.lang.Byte;java.lang.Short;\
          java.lang.Integer;java.lang.Long;java.lang.Float;java.lang.Double;java.lang.Enum;\
          java.math.*;java.time.**;java.net.URI;java.sql.Date;java.sql.Time;java.sql.Timestamp;\
          java.util.UUID;java.util.Date;java.util.Locale;java.util.Currency;java.util.BitSet;\
          java.util.Calendar;java.util.GregorianCalendar;java.util.TimeZone;\
          java.util.SimpleTimeZone;sun.util.calendar.ZoneInfo;\
          java.util.ArrayList;java.util.LinkedList;java.util.ArrayDeque;java.util.Vector;\
          java.util.Stack;java.util.HashSet;java.util.LinkedHashSet;java.util.TreeSet;\
          java.util.HashMap;java.util.LinkedHashMap;java.util.TreeMap;java.util.Hashtable;\
          java.util.Properties;java.util.EnumMap;java.util.EnumSet*;java.util.RegularEnumSet;\
          java.util.JumboEnumSet;java.util.Map$Entry;java.util.AbstractMap$Simple*;\
          java.util.Arrays$ArrayList;java.util.Collections$*;java.util.CollSer;\
          java.util.ImmutableCollections$*;java.util.concurrent.ConcurrentHashMap*;\
          java.util.concurrent.locks.ReentrantLock*;java.util.concurrent.locks.Abstract*;\
          java.util.concurrent.CopyOnWriteArray*;java.util.concurrent.atomic.AtomicInteger;\
          java.util.concurrent.atomic.AtomicLong;java.util.concurrent.atomic.AtomicBoolean\
          """);

  /** A hash table reserves up to this many slots for each byte that its entries take. */
  private static final int ELEMENTS_PER_BYTE = 4;

  private static final int SPARE_ELEMENTS = 4096;

  private final List<String> trustedPackages;
  private final int maxDepth;

  public ObjectPolicy(List<String> trustedPackages, int maxDepth) {
    this.trustedPackages = trustedPackages;
    this.maxDepth = maxDepth;
  }

  @SuppressWarnings("BanSerializableRead") // behind the filter that this class exists for
  @Nullable Serializable deserialize(byte[] bytes, int start) throws MessageFormatException {
    int length = bytes.length - start;
    Check check = new Check(length);
    try (ObjectInputStream in = new Input(new ByteArrayInputStream(bytes, start, length))) {
      // Setting a filter replaces the JVM-wide one, which should still have its say.
      in.setObjectInputFilter(ObjectInputFilter.merge(check, in.getObjectInputFilter()));
      return (Serializable) in.readObject();
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      String why = check.refusal != null ? check.refusal : "The object cannot be read: " + e;
      throw Errors.causedBy(new MessageFormatException(LogText.printable(why)), e);
    }
  }

  private boolean trusts(Class<?> type) {
    return trustedPackages.stream()
        .anyMatch(name -> name.equals("*") || type.getName().startsWith(name + "."));
  }

  private final class Check implements ObjectInputFilter {
    private long elementsLeft;
    @Nullable String refusal;

    Check(int length) {
      elementsLeft = (long) ELEMENTS_PER_BYTE * length + SPARE_ELEMENTS;
    }

    @Override
    public Status checkInput(FilterInfo info) {
      Class<?> type = info.serialClass();
      elementsLeft -= Math.max(0, info.arrayLength());
      if (info.depth() > maxDepth) {
        refusal = "The object nests over " + maxDepth + " deep: raise the option maxObjectDepth.";
      } else if (elementsLeft < 0) {
        refusal = "The object claims more elements than its bytes can hold: check its publisher.";
      } else if (type != null && !isAllowed(type, info)) {
        refusal =
            "The class "
                + type.getName()
                + " is not trusted: add "
                + type.getPackageName()
                + " to the URL option trustedPackages.";
      }
      return refusal == null ? Status.ALLOWED : Status.REJECTED;
    }

    /** An array runs no code, and each of its elements is checked in turn. */
    private boolean isAllowed(Class<?> type, FilterInfo info) {
      return type.isArray()
          || type.isPrimitive()
          || trusts(type)
          || JDK_VALUES.checkInput(info) == Status.ALLOWED;
    }
  }

  /** In a container, the application's classes are the thread's and not the provider's. */
  private static final class Input extends ObjectInputStream {
    Input(InputStream bytes) throws IOException {
      super(bytes);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(
            description.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException e) {
        return super.resolveClass(description);
      }
    }
  }
}
