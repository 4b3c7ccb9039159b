package dev.baton.submitter.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.submitter.report.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBuf;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBufUtil;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelOutboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPromise;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultHttpContent;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultLastHttpContent;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpContent;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpHeaderNames;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpUtil;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.LastHttpContent;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** Masks Secrets' values in JSON answers and in logs. The files of the web UI pass as they are. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty returns the promise that it was given.
final class MaskingHandler extends ChannelOutboundHandlerAdapter {
  /** Bounds the memory that a log without line ends can take. */
  private static final int LONGEST_LINE = 1 << 20;

  private final Secrets secrets;
  private final BooleanSupplier trusted;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();

  /** The head of a JSON answer, which waits for the length of its masked body. */
  private @Nullable HttpResponse json;

  private boolean text;

  MaskingHandler(Secrets secrets, BooleanSupplier trusted) {
    this.secrets = secrets;
    this.trusted = trusted;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise)
      throws IOException {
    if (message instanceof HttpResponse) {
      begin(context, (HttpResponse) message);
    }
    if (json == null && !text) {
      context.write(message, promise);
      return;
    }
    if (message instanceof HttpContent || message instanceof ByteBuf) {
      held.write(
          ByteBufUtil.getBytes(
              message instanceof HttpContent
                  ? ((HttpContent) message).content()
                  : (ByteBuf) message));
    }
    ReferenceCountUtil.release(message);
    boolean last = message instanceof LastHttpContent;
    if (json == null) {
      ByteBuf lines = Unpooled.copiedBuffer(secrets.redact(take(last)), UTF_8);
      text = !last;
      context.write(
          last ? new DefaultLastHttpContent(lines) : new DefaultHttpContent(lines), promise);
    } else if (last) {
      FullHttpResponse whole =
          new DefaultFullHttpResponse(
              json.protocolVersion(),
              json.status(),
              Unpooled.wrappedBuffer(MaskedJson.of(take(true), secrets, trusted.getAsBoolean())));
      whole.headers().set(json.headers());
      HttpUtil.setContentLength(whole, whole.content().readableBytes());
      json = null;
      context.write(whole, promise);
    } else {
      promise.trySuccess();
    }
  }

  private void begin(ChannelHandlerContext context, HttpResponse head) {
    String type = secrets.isEmpty() ? "" : head.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
    json = type.startsWith("application/json") ? head : null;
    text = type.startsWith("text/plain");
    if (text) {
      HttpResponse chunked =
          new DefaultHttpResponse(head.protocolVersion(), head.status(), head.headers());
      HttpUtil.setTransferEncodingChunked(chunked, true);
      context.write(chunked, context.voidPromise());
    }
  }

  /** Removes the whole lines from what is held, or all of it. */
  private String take(boolean all) {
    byte[] bytes = held.toByteArray();
    int end = bytes.length;
    while (!all && bytes.length < LONGEST_LINE && end > 0 && bytes[end - 1] != '\n') {
      end--;
    }
    held.reset();
    held.write(bytes, end, bytes.length - end);
    return new String(bytes, 0, end, UTF_8);
  }
}
