package dev.poolscope.ui.chart;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import javafx.scene.Node;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javax.imageio.ImageIO;

/** A picture of a chart or any other node. It is taken on the FX thread and written off it. */
public final class Png {
    private final BufferedImage picture;

    private Png(Image image) {
        int width = (int) image.getWidth();
        int height = (int) image.getHeight();
        var pixels = new int[width * height];
        image.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, width, height, pixels, 0, width);
    }

    public static Png of(Node node) {
        return new Png(node.snapshot(null, null));
    }

    public void writeTo(OutputStream out) throws IOException {
        ImageIO.write(picture, "png", out);
    }
}
