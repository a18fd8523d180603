package io.fjm2.jms.client;

import io.fjm2.jms.codec.Head;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Properties;

/** The provider's name and version, and those of the API that it was built for. */
final class ProviderMetaData implements ConnectionMetaData {
  static final ProviderMetaData INSTANCE = new ProviderMetaData();

  private final String apiVersion = Message.class.getName().startsWith("javax.") ? "2.0" : "3.1";
  private final String version = readVersion();

  private ProviderMetaData() {}

  private static String readVersion() {
    try (InputStream in = ProviderMetaData.class.getResourceAsStream("provider.properties")) {
      Properties properties = new Properties();
      properties.load(in);
      return properties.getProperty("version");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int part(String version, int index) {
    return Integer.parseInt(version.split("\\.", -1)[index]);
  }

  @Override
  public String getJMSVersion() {
    return apiVersion;
  }

  @Override
  public int getJMSMajorVersion() {
    return part(apiVersion, 0);
  }

  @Override
  public int getJMSMinorVersion() {
    return part(apiVersion, 1);
  }

  @Override
  public String getJMSProviderName() {
    return "FJM2";
  }

  @Override
  public String getProviderVersion() {
    return version;
  }

  @Override
  public int getProviderMajorVersion() {
    return part(version, 0);
  }

  @Override
  public int getProviderMinorVersion() {
    return part(version, 1);
  }

  @Override
  public Enumeration<String> getJMSXPropertyNames() {
    return Collections.enumeration(List.of("JMSXGroupID", "JMSXGroupSeq", Head.DELIVERY_COUNT));
  }
}
