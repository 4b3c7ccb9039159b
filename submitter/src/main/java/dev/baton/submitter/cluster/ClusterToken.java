package dev.baton.submitter.cluster;

import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.OutboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelOutboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPromise;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;

/** Gives the cluster's token to the REST client of Flink that main() uses to talk to its job. */
public final class ClusterToken implements OutboundChannelHandlerFactory {
  /**
   * Only that one client has this option, so the token goes to no other cluster that main() may
   * call.
   */
  static final ConfigOption<String> OPTION =
      ConfigOptions.key("baton.cluster-token").stringType().noDefaultValue();

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<ChannelHandler> createHandler(Configuration client) {
    return client.getOptional(OPTION).map(Authorization::new);
  }

  private static final class Authorization extends ChannelOutboundHandlerAdapter {
    private final String token;

    Authorization(String token) {
      this.token = token;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the caller's own promise.
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
      if (message instanceof HttpRequest) {
        ((HttpRequest) message).headers().set("Authorization", "Bearer " + token);
      }
      context.write(message, promise);
    }
  }
}
