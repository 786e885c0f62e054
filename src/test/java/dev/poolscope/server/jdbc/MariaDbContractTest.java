package dev.poolscope.server.jdbc;

import dev.poolscope.testing.TestMySql;
import org.junit.jupiter.api.Tag;

@Tag("slow")
@Tag("smoke")
class MariaDbContractTest extends MySqlContractTest {
    @Override
    TestMySql server() {
        return TestMySql.shared(TestMySql.Kind.MARIADB);
    }
}
