import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/** Iterates over a recording's events with the JDK's own reader, and does nothing with them. */
public class Read {
    public static void main(String[] args) throws Exception {
        long events = 0;
        try (var recording = new RecordingFile(Path.of(args[0]))) {
            while (recording.hasMoreEvents()) {
                recording.readEvent();
                events++;
            }
        }
        System.out.println(events + " events");
    }
}
