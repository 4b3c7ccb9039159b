/** The admission webhook's process and its HTTPS server. */
@NullMarked
package dev.baton.webhook;

import org.jspecify.annotations.NullMarked;
