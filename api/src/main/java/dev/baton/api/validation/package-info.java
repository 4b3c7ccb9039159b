/** The one set of rules that the webhook and the operator both apply to a spec. */
@NullMarked
package dev.baton.api.validation;

import org.jspecify.annotations.NullMarked;
