/** kubectl baton, migration, monitoring and the manual. */
@NullMarked
package dev.baton.e2e.plugin;

import org.jspecify.annotations.NullMarked;
