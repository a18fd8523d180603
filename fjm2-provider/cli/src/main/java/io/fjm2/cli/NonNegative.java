package io.fjm2.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a count or a time. */
final class NonNegative implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    if (!text.strip().matches("\\d{1,18}")) {
      throw new TypeConversionException("'" + text + "' is not a whole number of 0 or more");
    }
    return Long.valueOf(text.strip());
  }
}
