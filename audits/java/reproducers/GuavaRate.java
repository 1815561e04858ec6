import com.google.common.hash.*;
import java.util.stream.IntStream;

class GuavaRate {
    public static void main(String[] args) {
        var filter = BloomFilter.create(Funnels.integerFunnel(), 100, 1e-6);
        IntStream.range(0, 100).forEach(filter::put);
        long wrong = IntStream.range(100, 1_000_100).filter(filter::mightContain).count();
        if (wrong > 10) throw new AssertionError(wrong + " false positives where 1 is expected");
    }
}
