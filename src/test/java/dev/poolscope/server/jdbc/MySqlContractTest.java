package dev.poolscope.server.jdbc;

import dev.poolscope.server.Login;
import dev.poolscope.testing.TestMySql;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MySqlContractTest extends DialectContract {
    TestMySql server() {
        return TestMySql.shared(TestMySql.Kind.MYSQL);
    }

    @Override
    Login login() {
        Login login = server().newMonitor();
        String odd = "`zürich ``" + login.user() + "`";
        server().execute("create database " + odd, "grant select on " + odd + ".* to " + login.user());
        return login;
    }

    @Override
    Login plainLogin() {
        return server().plain(login);
    }

    @Override
    String endlessQuery() {
        return "select n from poolscope_contract where sleep(300)";
    }

    @Override
    String currentSchemaQuery() {
        return "select database()";
    }
}
