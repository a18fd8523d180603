package io.fjm2.jndi;

import java.util.Collections;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.naming.Binding;
import javax.naming.CompositeName;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NameClassPair;
import javax.naming.NameNotFoundException;
import javax.naming.NameParser;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.NotContextException;
import javax.naming.OperationNotSupportedException;
import org.jspecify.annotations.Nullable;

/** A view of fixed bindings, and of the dynamic destinations, from some level of their names. */
@SuppressWarnings({"JdkObsolete", "BanJNDI"}) // JNDI takes Hashtable; these lookups stay in memory
final class ReadOnlyContext implements Context {
  private static final Map<String, String> DYNAMIC =
      Map.of("dynamicTopics/", "topic", "dynamicQueues/", "queue");

  private final Map<String, Object> bindings;

  /** Empty, or ends with a slash. */
  private final String prefix;

  private final Hashtable<Object, Object> environment;

  ReadOnlyContext(Map<String, Object> bindings, String prefix, Map<Object, Object> environment) {
    this.bindings = bindings;
    this.prefix = prefix;
    this.environment = new Hashtable<>(environment);
  }

  @Override
  public Object lookup(String name) throws NamingException {
    String path = prefix + name;
    Object bound = bindings.get(path);
    if (bound != null) {
      return bound;
    }
    String below = name.isEmpty() ? prefix : path + "/";
    if (DYNAMIC.containsKey(below)
        || bindings.keySet().stream().anyMatch(key -> key.startsWith(below))) {
      return new ReadOnlyContext(bindings, below, environment);
    }
    for (Map.Entry<String, String> dynamic : DYNAMIC.entrySet()) {
      if (path.startsWith(dynamic.getKey())) {
        return Objects.requireNonNull(
            Fjm2ObjectFactory.create(
                dynamic.getValue(), path.substring(dynamic.getKey().length())));
      }
    }
    throw new NameNotFoundException(
        "'%1$s' is not bound: add topic.%1$s=NAME or connectionFactory.%1$s=URL to the JNDI settings, or look up dynamicTopics/NAME. Bound are %2$s."
            .formatted(path, bindings.keySet()));
  }

  /** Joins the components itself, since a name's {@code toString} would quote some. */
  private static String text(Name name) {
    return String.join("/", Collections.list(name.getAll()));
  }

  private Map<String, Object> children(String name) throws NamingException {
    if (!(lookup(name) instanceof ReadOnlyContext parent)) {
      throw new NotContextException("'" + name + "' is not a context.");
    }
    Map<String, Object> children = new TreeMap<>();
    for (String path : bindings.keySet()) {
      if (path.startsWith(parent.prefix)) {
        String child = path.substring(parent.prefix.length()).split("/", 2)[0];
        children.put(child, parent.lookup(child));
      }
    }
    return children;
  }

  @Override
  public NamingEnumeration<NameClassPair> list(String name) throws NamingException {
    return new Listing<>(
        children(name).entrySet().stream()
            .map(child -> new NameClassPair(child.getKey(), child.getValue().getClass().getName()))
            .iterator());
  }

  @Override
  public NamingEnumeration<Binding> listBindings(String name) throws NamingException {
    return new Listing<>(
        children(name).entrySet().stream()
            .map(child -> new Binding(child.getKey(), child.getValue()))
            .iterator());
  }

  @Override
  public Object lookup(Name name) throws NamingException {
    return lookup(text(name));
  }

  @Override
  public Object lookupLink(Name name) throws NamingException {
    return lookup(name);
  }

  @Override
  public Object lookupLink(String name) throws NamingException {
    return lookup(name);
  }

  @Override
  public NamingEnumeration<NameClassPair> list(Name name) throws NamingException {
    return list(text(name));
  }

  @Override
  public NamingEnumeration<Binding> listBindings(Name name) throws NamingException {
    return listBindings(text(name));
  }

  @Override
  public NameParser getNameParser(Name name) {
    return CompositeName::new;
  }

  @Override
  public NameParser getNameParser(String name) {
    return CompositeName::new;
  }

  @Override
  public Name composeName(Name name, Name start) throws NamingException {
    return ((Name) start.clone()).addAll(name);
  }

  @Override
  public String composeName(String name, String start) {
    return start.isEmpty() ? name : start + "/" + name;
  }

  @Override
  public String getNameInNamespace() {
    return prefix.isEmpty() ? "" : prefix.substring(0, prefix.length() - 1);
  }

  @Override
  public Hashtable<?, ?> getEnvironment() {
    return new Hashtable<>(environment);
  }

  @Override
  public @Nullable Object addToEnvironment(String name, Object value) {
    return environment.put(name, value);
  }

  @Override
  public @Nullable Object removeFromEnvironment(String name) {
    return environment.remove(name);
  }

  @Override
  public void close() {
    // Nothing is held open, and what was looked up stays usable.
  }

  @Override
  public void bind(Name name, Object object) throws NamingException {
    throw readOnly();
  }

  @Override
  public void bind(String name, Object object) throws NamingException {
    throw readOnly();
  }

  @Override
  public void rebind(Name name, Object object) throws NamingException {
    throw readOnly();
  }

  @Override
  public void rebind(String name, Object object) throws NamingException {
    throw readOnly();
  }

  @Override
  public void unbind(Name name) throws NamingException {
    throw readOnly();
  }

  @Override
  public void unbind(String name) throws NamingException {
    throw readOnly();
  }

  @Override
  public void rename(Name name, Name newName) throws NamingException {
    throw readOnly();
  }

  @Override
  public void rename(String name, String newName) throws NamingException {
    throw readOnly();
  }

  @Override
  public Context createSubcontext(Name name) throws NamingException {
    throw readOnly();
  }

  @Override
  public Context createSubcontext(String name) throws NamingException {
    throw readOnly();
  }

  @Override
  public void destroySubcontext(Name name) throws NamingException {
    throw readOnly();
  }

  @Override
  public void destroySubcontext(String name) throws NamingException {
    throw readOnly();
  }

  private static NamingException readOnly() {
    return new OperationNotSupportedException(
        "This context is read-only: add names to the JNDI settings, as in topic.NAME=TOPIC.");
  }

  private record Listing<T>(Iterator<T> items) implements NamingEnumeration<T> {

    @Override
    public boolean hasMore() {
      return items.hasNext();
    }

    @Override
    public boolean hasMoreElements() {
      return items.hasNext();
    }

    @Override
    public T next() {
      return items.next();
    }

    @Override
    public T nextElement() {
      return items.next();
    }

    @Override
    public void close() {
      // The items are in memory.
    }
  }
}
