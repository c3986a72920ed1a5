import java.io.FileInputStream;
import java.nio.charset.StandardCharsets;
import java.text.MessageFormat;
import java.util.HexFormat;
import java.util.Properties;

/** Prints each key and value as Java reads them, and the value formatted for 0, 1 and 2. */
class Dump {
    static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }

    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            Properties table = new Properties();
            table.load(new FileInputStream(path));
            for (String key : table.stringPropertyNames()) {
                String value = table.getProperty(key), line = path + "\t" + hex(key) + "\t" + hex(value);
                for (int n = 0; n < 3 && value.contains("{0"); n++) {
                    try {
                        line += "\t" + hex(MessageFormat.format(value, n, n));
                    } catch (IllegalArgumentException error) {
                        line += "\t";
                    }
                }
                System.out.println(line);
            }
        }
    }
}
