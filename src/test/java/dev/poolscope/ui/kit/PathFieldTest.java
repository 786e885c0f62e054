package dev.poolscope.ui.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PathFieldTest {
    @Test
    void readsAPathAsAFileManagerCopiesIt() {
        Path file = Path.of("my pools.yml").toAbsolutePath();
        assertThat(PathField.parse('"' + file.toString() + '"')).isEqualTo(file);
        assertThat(PathField.parse("'" + file + "'")).isEqualTo(file);
    }

    @Test
    void aPickedNameGetsTheProposedExtensionUnlessItHasOne() {
        assertThat(PathField.withExtensionOf("poolscope.yml", new File("a.b/shop")))
                .isEqualTo(new File("a.b/shop.yml"));
        assertThat(PathField.withExtensionOf("poolscope.yml", new File("shop.yaml")))
                .isEqualTo(new File("shop.yaml"));
    }
}
