/** Many upgrades of one job, with random kills. Only dev/soak runs it. */
@NullMarked
package dev.baton.e2e.soak;

import org.jspecify.annotations.NullMarked;
