package dev.poolscope.ui.chart;

import java.util.Arrays;

/**
 * Draws lines over time into premultiplied ARGB pixels, on any thread. Such a line never turns back, so it is one
 * vertical run in each column, which is far cheaper to fill than a general path is to stroke.
 */
final class Raster {
    /** Columns are sampled this many times across, which smooths steep edges. */
    private static final int SLICES = 2;

    /** A sample between two gaps is drawn as a dash of this many slices to each side, or it would hardly show. */
    private static final int LONE_POINT_REACH = 2 * SLICES;

    final int width;
    final int height;
    final int[] pixels;
    private final float[] tops;
    private final float[] bottoms;
    /** How much more of each row the line covers than of the row above. */
    private final float[] coverageSteps;

    private int firstSlice;
    private int lastSlice;

    Raster(int width, int height) {
        this.width = width;
        this.height = height;
        pixels = new int[width * height];
        tops = new float[width * SLICES];
        bottoms = new float[width * SLICES];
        coverageSteps = new float[height + 1];
    }

    void clear() {
        Arrays.fill(pixels, 0);
    }

    void rule(double y, int rgb) {
        int row = Math.clamp((int) y, 0, height - 1);
        Arrays.fill(pixels, row * width, (row + 1) * width, 0xff000000 | rgb);
    }

    /** Sets the line that {@link #stroke} and {@link #fillBelow} draw. A NaN height is a gap; a stepped line holds each value until the next. */
    void trace(float[] xs, float[] ys, boolean stepped) {
        Arrays.fill(tops, Float.POSITIVE_INFINITY);
        Arrays.fill(bottoms, Float.NEGATIVE_INFINITY);
        firstSlice = tops.length;
        lastSlice = -1;
        for (int point = 0; point < xs.length; point++) {
            if (!Float.isNaN(ys[point])) {
                int previous = point > 0 && !Float.isNaN(ys[point - 1]) ? point - 1 : point;
                float x = xs[point] * SLICES;
                if (previous == point && (point + 1 == xs.length || Float.isNaN(ys[point + 1]))) {
                    segment(x - LONE_POINT_REACH, ys[point], x + LONE_POINT_REACH, ys[point]);
                }
                segment(xs[previous] * SLICES, ys[previous], x, stepped ? ys[previous] : ys[point]);
                if (stepped) {
                    segment(x, ys[point], x, ys[point]);
                }
            }
        }
    }

    private void segment(float x0, float y0, float x1, float y1) {
        int first = Math.max(0, (int) Math.floor(x0));
        int last = Math.min(tops.length - 1, (int) Math.floor(x1));
        float slope = x1 > x0 ? (y1 - y0) / (x1 - x0) : 0;
        for (int slice = first; slice <= last; slice++) {
            float entry = slice <= x0 ? y0 : y0 + slope * (slice - x0);
            float exit = slice + 1 > x1 ? y1 : y0 + slope * (slice + 1 - x0);
            widen(slice, entry);
            widen(slice, exit);
        }
        firstSlice = Math.min(firstSlice, first);
        lastSlice = Math.max(lastSlice, last);
    }

    private void widen(int slice, float y) {
        if (y < tops[slice]) {
            tops[slice] = y;
        }
        if (y > bottoms[slice]) {
            bottoms[slice] = y;
        }
    }

    /** A dash length of 0 draws a solid line. */
    void stroke(int rgb, double opacity, float thickness, int dash) {
        int reach = (int) (thickness * SLICES / 2);
        int lastColumn = Math.min(width - 1, (lastSlice + reach) / SLICES);
        for (int x = Math.max(0, (firstSlice - reach) / SLICES); x <= lastColumn; x++) {
            if (dash == 0 || x / dash % 2 == 0) {
                strokeColumn(x, rgb, (float) opacity * 255 / SLICES, thickness / 2, reach);
            }
        }
    }

    private void strokeColumn(int x, int rgb, float alphaPerSlice, float radius, int reach) {
        int firstRow = height;
        int lastRow = -1;
        for (int slice = x * SLICES; slice < (x + 1) * SLICES; slice++) {
            float top = height;
            float bottom = 0;
            for (int near = Math.max(0, slice - reach), end = Math.min(tops.length - 1, slice + reach);
                    near <= end;
                    near++) {
                float pen = near == slice - reach || near == slice + reach ? radius / 2 : radius;
                top = tops[near] - pen < top ? tops[near] - pen : top;
                bottom = bottoms[near] + pen > bottom ? bottoms[near] + pen : bottom;
            }
            int from = Math.max(0, (int) top);
            int to = Math.min(height - 1, (int) bottom);
            if (top < bottom && from <= to) {
                float above = Math.max(0, top - from);
                float below = Math.max(0, to + 1 - bottom);
                coverageSteps[from] += 1 - above;
                coverageSteps[from + 1] += above;
                coverageSteps[to] -= below;
                coverageSteps[to + 1] -= 1 - below;
                firstRow = Math.min(firstRow, from);
                lastRow = Math.max(lastRow, to);
            }
        }
        float coverage = 0;
        for (int y = firstRow, at = y * width + x; y <= lastRow; y++, at += width) {
            coverage += coverageSteps[y];
            coverageSteps[y] = 0;
            int alpha = (int) (coverage * alphaPerSlice);
            pixels[at] = alpha > 252 ? 0xff000000 | rgb : blend(pixels[at], rgb, alpha);
        }
        coverageSteps[lastRow + 1] = 0;
    }

    void fillBelow(int rgb, double opacity, float floor) {
        int alpha = (int) (opacity * 255);
        int under = 0;
        int blended = blend(under, rgb, alpha);
        int end = Math.min(height, (int) floor) * width;
        for (int x = firstSlice / SLICES; x <= lastSlice / SLICES; x++) {
            float top = tops[x * SLICES + SLICES / 2];
            if (top < floor) {
                for (int at = Math.round(top) * width + x; at < end; at += width) {
                    if (pixels[at] != under) {
                        under = pixels[at];
                        blended = blend(under, rgb, alpha);
                    }
                    pixels[at] = blended;
                }
            }
        }
    }

    void bar(float centre, float thickness, float top, float floor, int rgb) {
        int left = Math.round(centre - thickness / 2);
        for (int y = Math.max(0, Math.round(top)); y < Math.min(height, floor); y++) {
            for (int x = Math.max(0, left); x < Math.min(width, left + thickness); x++) {
                pixels[y * width + x] = 0xff000000 | rgb;
            }
        }
    }

    /** Source-over, two channels at a time. */
    private static int blend(int old, int rgb, int alpha) {
        int over = alpha + (alpha >> 7);
        int under = 256 - over;
        int redBlue = ((rgb & 0xff00ff) * over + (old & 0xff00ff) * under) >>> 8;
        int alphaGreen = (0xff0000 | (rgb >> 8 & 0xff)) * over + (old >>> 8 & 0xff00ff) * under;
        return (redBlue & 0xff00ff) | (alphaGreen & 0xff00ff00);
    }
}
