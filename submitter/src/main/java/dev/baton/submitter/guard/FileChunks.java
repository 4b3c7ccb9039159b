package dev.baton.submitter.guard;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBuf;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBufAllocator;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelOutboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPromise;
import org.apache.flink.shaded.netty4.io.netty.channel.FileRegion;
import org.apache.flink.shaded.netty4.io.netty.handler.stream.ChunkedInput;

/**
 * Flink has the kernel send a log straight from its file. This reads it, so that it can be masked.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty returns the promise that it was given.
final class FileChunks extends ChannelOutboundHandlerAdapter {
  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    context.write(
        message instanceof FileRegion ? new Chunks((FileRegion) message) : message, promise);
  }

  /** Netty asks for the next chunk only once the caller has taken the last. */
  private static final class Chunks implements ChunkedInput<ByteBuf> {
    private static final int SIZE = 1 << 16;

    private final FileRegion file;

    Chunks(FileRegion file) {
      this.file = file;
    }

    @Override
    public ByteBuf readChunk(ByteBufAllocator allocator) throws IOException {
      ByteBuf chunk = Unpooled.buffer(SIZE, SIZE);
      if (!isEndOfInput()) {
        file.transferTo(into(chunk), file.transferred());
      }
      return chunk;
    }

    private static WritableByteChannel into(ByteBuf chunk) {
      return new WritableByteChannel() {
        @Override
        public int write(ByteBuffer source) {
          byte[] fitting = new byte[Math.min(source.remaining(), chunk.writableBytes())];
          source.get(fitting);
          chunk.writeBytes(fitting);
          return fitting.length;
        }

        @Override
        public boolean isOpen() {
          return true;
        }

        @Override
        public void close() {}
      };
    }

    @Override
    @Deprecated
    @SuppressWarnings("InlineMeSuggester") // Only Netty calls it.
    public ByteBuf readChunk(ChannelHandlerContext context) throws IOException {
      return readChunk(context.alloc());
    }

    @Override
    public boolean isEndOfInput() {
      return file.transferred() >= file.count();
    }

    @Override
    public long length() {
      return file.count();
    }

    @Override
    public long progress() {
      return file.transferred();
    }

    @Override
    public void close() {
      file.release();
    }
  }
}
