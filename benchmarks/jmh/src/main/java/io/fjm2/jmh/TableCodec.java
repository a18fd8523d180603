package io.fjm2.jmh;

import io.fjm2.norm.fec.ReedSolomon;
import java.util.Arrays;

/** The usual Reed-Solomon codec, to compare with: a matrix, and a table look-up for every byte. */
final class TableCodec {
  private static final byte[][] PRODUCTS = new byte[256][256];

  static {
    for (int a = 0; a < 256; a++) {
      for (int b = 0; b < 256; b++) {
        int product = 0;
        for (int bit = 7; bit >= 0; bit--) {
          product = (product << 1) ^ ((product >> 7) * 0x11D) ^ (((b >> bit) & 1) * a);
        }
        PRODUCTS[a][b] = (byte) product;
      }
    }
  }

  private final byte[][] matrix;

  /** Takes its matrix from the real codec, so that both compute the same symbols. */
  TableCodec(int[] known, int[] wanted) {
    ReedSolomon code = new ReedSolomon();
    code.begin(known.length, known.length);
    for (int i = 0; i < known.length; i++) {
      byte[] unit = new byte[known.length];
      unit[i] = 1;
      code.know(known[i], unit);
    }
    matrix = new byte[wanted.length][known.length];
    for (int row = 0; row < wanted.length; row++) {
      code.compute(wanted[row], matrix[row], known.length);
    }
  }

  void compute(byte[][] in, byte[][] out) {
    for (int row = 0; row < out.length; row++) {
      byte[] sum = out[row];
      Arrays.fill(sum, (byte) 0);
      for (int column = 0; column < in.length; column++) {
        byte[] products = PRODUCTS[matrix[row][column] & 0xFF];
        byte[] symbol = in[column];
        for (int i = 0; i < sum.length; i++) {
          sum[i] = (byte) (sum[i] ^ products[symbol[i] & 0xFF]);
        }
      }
    }
  }
}
