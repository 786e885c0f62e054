package dev.poolscope.ui.kit;

import java.util.function.ToDoubleBiFunction;
import javafx.geometry.HPos;
import javafx.geometry.Orientation;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.layout.HBox;

/** Equal columns. A plain HBox would measure wrapped text at another width than the one that it gets. */
final class Columns extends HBox {
    Columns(Node... children) {
        super(12, children);
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    @Override
    protected double computeMinWidth(double height) {
        return 0;
    }

    @Override
    protected double computeMinHeight(double width) {
        return tallest(width, Node::minHeight);
    }

    @Override
    protected double computePrefHeight(double width) {
        return tallest(width, (child, column) -> Math.max(child.minHeight(column), child.prefHeight(column)));
    }

    @Override
    protected void layoutChildren() {
        double column = columnWidth(getWidth());
        double x = snappedLeftInset();
        for (Node child : this.<Node>getManagedChildren()) {
            double height = getHeight() - snappedTopInset() - snappedBottomInset();
            layoutInArea(
                    child, snapPositionX(x), snappedTopInset(), Math.floor(column), height, 0, HPos.LEFT, VPos.TOP);
            x += column + getSpacing();
        }
    }

    private double tallest(double width, ToDoubleBiFunction<Node, Double> height) {
        double column = width < 0 ? -1 : Math.floor(columnWidth(width));
        double tallest = 0;
        for (Node child : this.<Node>getManagedChildren()) {
            tallest = Math.max(
                    tallest,
                    height.applyAsDouble(child, child.getContentBias() == Orientation.HORIZONTAL ? column : -1));
        }
        return snappedTopInset() + snapSizeY(tallest) + snappedBottomInset();
    }

    private double columnWidth(double width) {
        int count = Math.max(1, getManagedChildren().size());
        return Math.max(0, (width - snappedLeftInset() - snappedRightInset() - getSpacing() * (count - 1)) / count);
    }
}
