package dev.baton.submitter.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.submitter.report.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;

/** Masks the strings of a JSON document, and leaves its shape and its numbers alone. */
final class MaskedJson {
  private static final JsonFactory JSON = new JsonFactory();

  /**
   * Trusted callers get these fields unmasked. A client acts on them, and a masked path would lose
   * a savepoint. Whoever may submit a job can read the Secrets anyway.
   */
  private static final Pattern EXACT_IF_TRUSTED =
      Pattern.compile(
          "location|external_path|path|filename|jobUrl|id|jid|jobid|request-id|state|status|application-status|checkpoint_type|jobType|job-type");

  /** How every serialized Java object begins in Base64. Flink sends exceptions in that form too. */
  private static final String SERIALIZED = "rO0AB";

  private MaskedJson() {}

  static byte[] of(String document, Secrets secrets, boolean trusted) throws IOException {
    ByteArrayOutputStream masked = new ByteArrayOutputStream();
    try (JsonParser in = JSON.createParser(document);
        JsonGenerator out = JSON.createGenerator(masked)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          out.writeString(value(String.valueOf(in.currentName()), in.getText(), secrets, trusted));
        } else if (token.isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
      }
    } catch (JsonProcessingException notJson) {
      return secrets.redact(document).getBytes(UTF_8);
    }
    return masked.toByteArray();
  }

  private static String value(String field, String text, Secrets secrets, boolean trusted) {
    if (text.startsWith(SERIALIZED) && text.matches("[A-Za-z0-9+/]*+=*+")) {
      return trusted ? text : "";
    }
    return trusted && EXACT_IF_TRUSTED.matcher(field).matches() ? text : secrets.redact(text);
  }
}
