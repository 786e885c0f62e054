package dev.poolscope.source.metrics;

import dev.poolscope.server.Host;
import dev.poolscope.server.Tunnel;
import dev.poolscope.source.Address;
import dev.poolscope.source.Deadline;
import dev.poolscope.source.Tls;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import dev.poolscope.util.Redaction;
import dev.poolscope.util.Secret;
import dev.poolscope.util.TargetException;
import dev.poolscope.util.Threads;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One HTTP address with its login. Requests are limited in time, and redirects are not followed. */
final class HttpEndpoint {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    static final String TENANT = "orgId";
    private static final ThreadFactory THREADS = Threads.virtual("http");

    interface Reader<T> {
        T read(Reply reply) throws IOException;
    }

    private final Address address;
    private final List<String> query;
    private final Tls tls;
    private final HttpLogin login;
    private final Duration timeout;
    private final @Nullable Tunnel tunnel;
    private final @Nullable String tenant;
    private volatile @Nullable Proxy proxy;
    private volatile boolean reusesConnections = true;

    /** Kept, since a connection is reused only for the same factory. */
    private volatile @Nullable SSLSocketFactory sockets;

    /** The TLS options may also be in the address's query. Its other parameters go along with each request. */
    HttpEndpoint(
            String typed,
            Map<String, String> options,
            Supplier<@Nullable Secret> password,
            @Nullable Tunnel tunnel,
            Duration timeout) {
        address = Address.parse(typed)
                .filter(parsed -> parsed.scheme().matches("https?"))
                .orElseThrow(() -> malformed(typed));
        query = address.query().stream()
                .filter(pair -> !Tls.OPTIONS.contains(pair.split("=", 2)[0]) && !pair.startsWith(TENANT + "="))
                .toList();
        tls = Tls.of(address.over(options));
        String user = address.user() == null ? options.get("user") : address.user();
        login = new HttpLogin(
                user,
                address.password() == null ? password : address::password,
                user != null || address.password() != null || options.containsKey("password"));
        tenant = address.over(options).get(TENANT);
        if (tenant != null && !tenant.matches("[!-~]{1,500}")) {
            throw new BadInputException("The option " + TENANT + " is a tenant's id, or several joined by |.");
        }
        this.timeout = timeout;
        this.tunnel = tunnel;
        if (tls.hasFiles() && address.scheme().equals("http")) {
            throw new BadInputException("A certificate goes with an address that starts with https://.");
        }
        try {
            var _ = uri(path(), List.of());
        } catch (IllegalArgumentException quotesThePassword) {
            throw malformed(typed);
        }
    }

    private static BadInputException malformed(String typed) {
        return new BadInputException("'" + Redaction.address(typed)
                + "' is not an HTTP address; write it like http://host:8080/actuator/prometheus.");
    }

    static String parameter(String name, String value) {
        return name + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8).replace("+", "%20");
    }

    void reuseConnections(boolean reuse) {
        reusesConnections = reuse;
    }

    /** The path that the user gave. */
    String path() {
        return address.path();
    }

    /** Runs the requests of one sample, and gives them up at the time limit. */
    <T> T inTime(Callable<T> requests) {
        if (tunnel != null) {
            // Outside the time limit, since the login may ask the user.
            proxy = new Proxy(Proxy.Type.SOCKS, tunnel.proxyTo(hosts()));
        }
        try {
            return Deadline.call(THREADS, timeout, address.toString(), requests);
        } catch (ExecutionException failed) {
            Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
            throw cause instanceof RuntimeException known
                    ? known
                    : new TargetException(Optional.ofNullable(tunnel)
                            .flatMap(way -> way.faultOnTheWayTo(hosts()))
                            .orElseGet(() -> faultOf(cause)));
        }
    }

    private List<Host> hosts() {
        int usual = address.scheme().equals("https") ? 443 : 80;
        return List.of(new Host(address.host(), address.port() < 0 ? usual : address.port()));
    }

    /** Hands any reply but a refused login to the reader. Call it {@link #inTime}. */
    <T> T get(String requestPath, List<String> parameters, String accept, Reader<T> reader) throws IOException {
        URL url = uri(requestPath, parameters).toURL();
        var connection = (HttpURLConnection)
                (tunnel == null ? url.openConnection() : url.openConnection(Objects.requireNonNull(proxy)));
        if (connection instanceof HttpsURLConnection secure) {
            SSLSocketFactory factory = Objects.requireNonNullElseGet(sockets, tls::sockets);
            sockets = factory;
            secure.setSSLSocketFactory(factory);
        }
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", accept);
        connection.setRequestProperty("User-Agent", "Poolscope");
        if (tenant != null) {
            connection.setRequestProperty("X-Scope-OrgID", tenant);
        }
        if (!reusesConnections) {
            connection.setRequestProperty("Connection", "close");
        }
        login.header().ifPresent(header -> connection.setRequestProperty("Authorization", header));
        try (var reply = new Reply(address + requestPath, connection)) {
            if (reply.status() == 401 && tenant == null && reply.start().contains("no org id")) {
                throw new TargetException(
                        Fault.Kind.BAD_ADDRESS,
                        address + " serves several tenants, as Mimir does; add ?" + TENANT + "=TENANT to the address.");
            } else if ((reply.status() == 401 || reply.status() == 403) && login.challenged()) {
                return get(requestPath, parameters, accept, reader);
            } else if (reply.status() == 401) {
                throw login.refusedBy(address);
            } else if (reply.status() < 0) {
                throw new ProtocolException();
            }
            return reader.read(reply);
        } catch (IOException e) {
            // The certificate files are read again, in case they were what needed renewing.
            sockets = null;
            throw e;
        }
    }

    private URI uri(String requestPath, List<String> parameters) {
        String all = Stream.concat(query.stream(), parameters.stream()).collect(Collectors.joining("&"));
        return URI.create(address + requestPath + (all.isEmpty() ? "" : "?" + all));
    }

    private Fault faultOf(Throwable cause) {
        return switch (cause) {
            case ConnectException _, NoRouteToHostException _ ->
                new Fault(Fault.Kind.UNREACHABLE, "Nothing answers at " + address + ".");
            case UnknownHostException _ ->
                new Fault(Fault.Kind.UNREACHABLE, "The host " + address.host() + " is not known.");
            default ->
                Tls.explain(cause, address.toString())
                        .orElse(
                                address.scheme().equals("https")
                                        ? Tls.brokeOff(address.toString())
                                        : new Fault(
                                                Fault.Kind.UNREACHABLE,
                                                address + " broke off or does not speak plain HTTP."));
        };
    }

    @Override
    public String toString() {
        return address + path();
    }
}
