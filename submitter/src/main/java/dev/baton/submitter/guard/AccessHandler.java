package dev.baton.submitter.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelDuplexHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelFutureListener;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPromise;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpHeaderNames;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpUtil;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.LastHttpContent;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.QueryStringDecoder;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/**
 * Lets everyone read. Only Baton, and callers through kubectl port-forward, may change anything.
 *
 * <p>To read is to use GET, HEAD or OPTIONS. Any other request gets 403, unless it has the
 * cluster's token or comes from loopback without a proxy's headers. So a sidecar that submits jobs
 * must call the JobManager at 127.0.0.1.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty returns the promise that it was given.
final class AccessHandler extends ChannelDuplexHandler {
  private static final Pattern READING_METHODS = Pattern.compile("GET|HEAD|OPTIONS");

  /**
   * These act on a GET: the first two end a job, and the third runs a jar's main(). Flink decodes a
   * path twice, so an escape that is left after the first decoding could spell any of them.
   */
  private static final Pattern ACTING_PATHS =
      Pattern.compile("(?s)yarn-(cancel|stop)|jars/.*/plan|%");

  /** A proxy in the pod calls from loopback too, but adds one of these headers. */
  private static final Pattern PROXY_HEADERS =
      Pattern.compile("(?i)forwarded|via|x-forwarded-.*|x-real-ip|x-envoy-.*|l5d-.*");

  private static final String REFUSAL =
      "{\"errors\":[\"This port is read-only from the network. Change the resource instead, or use kubectl port-forward. On a session cluster, spec.openToClients opens it.\"]}";

  private final GuardSettings settings;

  /** Requests wait for the answer before them, so that each answer is masked for its own caller. */
  private final Deque<Object> waiting = new ArrayDeque<>();

  private boolean answering;
  private boolean trusted;
  private boolean refused;

  AccessHandler(GuardSettings settings) {
    this.settings = settings;
  }

  /** Whether the request that is being answered may change the cluster. */
  boolean trusted() {
    return trusted;
  }

  static FullHttpResponse answer(HttpResponseStatus status, String json) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(json, UTF_8));
    response.headers().set(HttpHeaderNames.CONTENT_TYPE, "application/json; charset=UTF-8");
    HttpUtil.setContentLength(response, response.content().readableBytes());
    return response;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    waiting.add(message);
    passOn(context);
  }

  private void passOn(ChannelHandlerContext context) {
    while (!waiting.isEmpty() && !(answering && waiting.peek() instanceof HttpRequest)) {
      Object message = waiting.remove();
      if (message instanceof HttpRequest) {
        begin(context, (HttpRequest) message);
      }
      if (!refused) {
        context.fireChannelRead(message);
        continue;
      }
      // The body is read to its end, or the caller would see a reset in place of the refusal.
      if (message instanceof LastHttpContent) {
        context.writeAndFlush(
            Unpooled.EMPTY_BUFFER, context.newPromise().addListener(ChannelFutureListener.CLOSE));
      }
      ReferenceCountUtil.release(message);
    }
    context.channel().config().setAutoRead(waiting.isEmpty());
  }

  private void begin(ChannelHandlerContext context, HttpRequest request) {
    answering = true;
    trusted =
        settings.admits(request.headers().get(HttpHeaderNames.AUTHORIZATION))
            || forwardedByKubernetes(context.channel().remoteAddress(), request);
    refused = !trusted && !onlyReads(request);
    if (refused) {
      FullHttpResponse refusal = answer(HttpResponseStatus.FORBIDDEN, REFUSAL);
      HttpUtil.setKeepAlive(refusal, false);
      context.writeAndFlush(refusal, context.voidPromise());
    }
  }

  /** Istio passes the network's calls on from 127.0.0.6, so not all of loopback counts. */
  private static boolean forwardedByKubernetes(SocketAddress caller, HttpRequest request) {
    return caller instanceof InetSocketAddress
        && ((InetSocketAddress) caller)
            .getAddress()
            .getHostAddress()
            .matches("127\\.0\\.0\\.1|0:0:0:0:0:0:0:1(%.*)?")
        && request.headers().names().stream()
            .noneMatch(name -> PROXY_HEADERS.matcher(name).matches());
  }

  private static boolean onlyReads(HttpRequest request) {
    try {
      return READING_METHODS.matcher(request.method().name()).matches()
          && !ACTING_PATHS.matcher(new QueryStringDecoder(request.uri()).path()).find();
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    boolean interim =
        message instanceof HttpResponse
            && ((HttpResponse) message).status().equals(HttpResponseStatus.CONTINUE);
    context.write(message, promise);
    if (message instanceof LastHttpContent && !interim) {
      answering = false;
      if (!waiting.isEmpty()) {
        context.executor().execute(() -> passOn(context));
      }
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    waiting.forEach(ReferenceCountUtil::release);
    waiting.clear();
  }
}
