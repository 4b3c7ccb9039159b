/** Answers the API server's admission reviews with the findings of the validator. */
@NullMarked
package dev.baton.webhook.admission;

import org.jspecify.annotations.NullMarked;
