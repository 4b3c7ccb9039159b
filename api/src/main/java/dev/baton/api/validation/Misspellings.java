package dev.baton.api.validation;

import java.util.Collection;
import java.util.Optional;

/** Finds the name that a misspelt one was meant to be. */
final class Misspellings {
  private Misspellings() {}

  /** The closest name within two typos (one, for short words), ignoring case. */
  static Optional<String> among(Collection<String> names, String word) {
    for (int typos = 0; typos <= (word.length() < 6 ? 1 : 2); typos++) {
      for (String name : names) {
        if (Math.abs(name.length() - word.length()) <= typos && within(word, 0, name, 0, typos)) {
          return Optional.of(name);
        }
      }
    }
    return Optional.empty();
  }

  /** A typo is a letter added, dropped or changed, or two letters swapped. */
  private static boolean within(String a, int fromA, String b, int fromB, int typos) {
    int i = fromA;
    int j = fromB;
    while (same(a, i, b, j)) {
      i++;
      j++;
    }
    if (i == a.length() || j == b.length()) {
      return a.length() - i + b.length() - j <= typos;
    }
    return typos > 0
        && (within(a, i + 1, b, j, typos - 1)
            || within(a, i, b, j + 1, typos - 1)
            || within(a, i + 1, b, j + 1, typos - 1)
            || (same(a, i, b, j + 1)
                && same(a, i + 1, b, j)
                && within(a, i + 2, b, j + 2, typos - 1)));
  }

  private static boolean same(String a, int i, String b, int j) {
    return i < a.length()
        && j < b.length()
        && Character.toLowerCase(a.charAt(i)) == Character.toLowerCase(b.charAt(j));
  }
}
