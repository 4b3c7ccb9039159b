/** The specs of the custom resources, exactly as the user wrote them. */
@NullMarked
package dev.baton.api.spec;

import org.jspecify.annotations.NullMarked;
