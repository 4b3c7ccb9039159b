package dev.baton.submitter.guard;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBufUtil;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPipeline;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpServerCodec;
import org.apache.flink.shaded.netty4.io.netty.handler.stream.ChunkedWriteHandler;
import org.apache.flink.util.ConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Guards the JobManager's REST port. Flink finds this class on the class path, and asks it for a
 * handler for every connection.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty returns the promise that it was given.
public final class RestGuard implements InboundChannelHandlerFactory {
  /** Names the directory under which the pod has Baton's volumes. */
  public static final String DIRECTORY_PROPERTY = "baton.guard";

  /** Where a session job's submitter posts the values that only its own pod has mounted. */
  public static final String SECRETS_PATH = "/baton/secrets";

  private @Nullable GuardSettings settings;

  @Override
  public int priority() {
    return Integer.MAX_VALUE;
  }

  @Override
  public synchronized Optional<ChannelHandler> createHandler(
      Configuration cluster, Map<String, String> responseHeaders) throws ConfigurationException {
    String directory = System.getProperty(DIRECTORY_PROPERTY);
    if (directory == null) {
      return Optional.empty();
    }
    if (settings == null) {
      try {
        settings = GuardSettings.follow(new File(directory), cluster);
      } catch (IOException e) {
        throw new ConfigurationException("Baton's files in " + directory + " cannot be read.", e);
      }
    }
    return Optional.of(new Connection(settings));
  }

  /** Flink puts this handler late in the pipeline, so it sees whole requests. */
  private static final class Connection extends ChannelInboundHandlerAdapter {
    private final GuardSettings settings;

    Connection(GuardSettings settings) {
      this.settings = settings;
    }

    /**
     * Flink stores an upload before it asks this handler, so the checks are inserted earlier in the
     * pipeline.
     */
    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      ChannelPipeline pipeline = context.pipeline();
      AccessHandler access = new AccessHandler(settings);
      String previous = pipeline.context(HttpServerCodec.class).name();
      for (ChannelHandler handler :
          Arrays.<ChannelHandler>asList(
              access,
              new MaskingHandler(settings.secrets(), access::trusted),
              new ChunkedWriteHandler(),
              new FileChunks())) {
        String name = "baton-" + handler.getClass().getSimpleName();
        pipeline.addAfter(previous, name, handler);
        previous = name;
      }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
      FullHttpRequest request =
          message instanceof FullHttpRequest ? (FullHttpRequest) message : null;
      if (request == null
          || !request.method().equals(HttpMethod.POST)
          || !request.uri().equals("/v1" + SECRETS_PATH)) {
        context.fireChannelRead(message);
        return;
      }
      try {
        settings.addSecrets(ByteBufUtil.getBytes(request.content()));
      } finally {
        request.release();
      }
      context.writeAndFlush(
          AccessHandler.answer(HttpResponseStatus.OK, "{}"), context.voidPromise());
    }
  }
}
