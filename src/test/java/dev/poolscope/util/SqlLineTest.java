package dev.poolscope.util;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlLineTest {
    @Test
    void aLongListOfColumnsGivesWayToTheTable() {
        assertThat(SqlLine.of(
                        " select p1_0.id,p1_0.name,p1_0.price,\n  p1_0.stock\nfrom product p1_0 where p1_0.id=$1"))
                .isEqualTo("select … from product p1_0 where p1_0.id=$1");
        assertThat(SqlLine.of("SELECT DISTINCT " + "\"o\".\"from\" AS c, ".repeat(50_000) + "id FROM orders o"))
                .isEqualTo("SELECT DISTINCT … FROM orders o");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select id from orders union select order_id, product_id, price, quantity from order_line",
                "select pg_advisory_xact_lock(id), name, price, stock, supplier_id from product",
                "update product set name = name, price = price, stock = stock from supplier",
                "select a_very_long_name_of_a_column, and_another_one"
            })
    void otherStatementsStayWhole(String sql) {
        assertThat(SqlLine.of(sql)).isEqualTo(sql);
    }
}
