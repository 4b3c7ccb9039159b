/** What a spec means once defaults, spellings and units are resolved. */
@NullMarked
package dev.baton.api.config;

import org.jspecify.annotations.NullMarked;
