/** What Baton reads from other operators' resources. */
@NullMarked
package dev.baton.api.migration;

import org.jspecify.annotations.NullMarked;
