import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A fixed amount of work with one planted problem, named by the first argument. A second argument applies the fix. */
public class Inventory {
    static final Map<Integer, String> cache = new HashMap<>();
    static final List<Object> loaders = new ArrayList<>();
    static final StringBuilder reused = new StringBuilder();
    static volatile Object sink;

    static void renderLabels(int count, boolean isFixed) {
        for (int index = 0; index < count; index++) {
            if (isFixed) reused.setLength(0);
            sink = isFixed ? reused.append(index) : new StringBuilder(1000).append(index);
        }
    }

    static void readSnapshot() {
        sink = new long[400_000];
    }

    static void cacheItem(int key) {
        cache.put(key, "x".repeat(900) + key);
    }

    static void loadPlugin() {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        loaders.add(Proxy.newProxyInstance(loader, new Class<?>[] {List.class}, (proxy, method, arguments) -> null));
    }

    static void compactIndex() {
        System.gc();
    }

    public static void main(String[] arguments) throws InterruptedException {
        boolean isFixed = arguments.length > 1;
        for (int step = 0; step < 1500; step++) {
            switch (arguments[0]) {
                case "hotspot" -> renderLabels(6000, isFixed);
                case "humongous" -> readSnapshot();
                case "leak" -> {
                    for (int index = 0; index < 40; index++) cacheItem(isFixed ? index : step * 40 + index);
                    renderLabels(600, false);
                }
                case "too-small" -> {
                    for (int index = 0; index < 400; index++) cacheItem((step * 400 + index) % 70_000);
                }
                case "explicit" -> {
                    if (step % 50 == 0 && !isFixed) compactIndex();
                }
                case "metaspace" -> {
                    for (int index = 0; index < 4; index++) loadPlugin();
                }
                default -> renderLabels(50, false);
            }
            Thread.sleep(1);
        }
    }
}
