/** The chart, the webhook, and what a platform team does with them. */
@NullMarked
package dev.baton.e2e.install;

import org.jspecify.annotations.NullMarked;
