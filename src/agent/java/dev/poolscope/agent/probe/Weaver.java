package dev.poolscope.agent.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the bytecode, and is the only user of ASM. Patched code calls one static method of a bridge, a class in the
 * library's own package that names only the JDK's types. So it links in any class loader and any module.
 */
@SuppressWarnings("EnumOrdinal")
final class Weaver extends ClassVisitor {
    static final String HANDLERS = "handlers";

    private static final String OBJECT = "java/lang/Object";
    private static final String HANDLER = "java/util/function/BiFunction";
    private static final String REPORT = "(Ljava/lang/Object;Ljava/lang/Object;I)Ljava/lang/Object;";

    private final String bridge;
    private final List<Probe> probes;
    private final List<Probe> missing;
    private final Map<String, Integer> maxLocals;
    private String owner = "";
    private boolean hasFrames;

    private Weaver(ClassWriter writer, String bridge, List<Probe> probes, Map<String, Integer> maxLocals) {
        super(Opcodes.ASM9, writer);
        this.bridge = bridge.replace('.', '/');
        this.probes = probes;
        this.maxLocals = maxLocals;
        missing = new ArrayList<>(probes);
    }

    static byte[] weave(byte[] original, String bridge, List<Probe> probes) throws NoSuchMethodException {
        ClassReader reader = new ClassReader(original);
        // Computing frames would load the application's classes, so they are written here instead.
        ClassWriter writer = new ClassWriter(reader, 0);
        Weaver weaver = new Weaver(writer, bridge, probes, maxLocalsOf(reader));
        reader.accept(weaver, ClassReader.EXPAND_FRAMES);
        if (!weaver.missing.isEmpty()) {
            throw new NoSuchMethodException(weaver.missing.get(0).toString());
        }
        return writer.toByteArray();
    }

    /** {@code report(subject, value, event)} calls that event's handler, or returns the value if there are none. */
    static byte[] bridge(String name) {
        String internal = name.replace('.', '/');
        String handlers = "[L" + HANDLER + ";";
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V1_5, Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC, internal, null, OBJECT, null);
        writer.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE, HANDLERS, handlers, null, null);
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "report", REPORT, null, null);
        Label off = new Label();
        code.visitFieldInsn(Opcodes.GETSTATIC, internal, HANDLERS, handlers);
        code.visitInsn(Opcodes.DUP);
        code.visitJumpInsn(Opcodes.IFNULL, off);
        code.visitVarInsn(Opcodes.ILOAD, 2);
        code.visitInsn(Opcodes.AALOAD);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitMethodInsn(
                Opcodes.INVOKEINTERFACE,
                HANDLER,
                "apply",
                "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
                true);
        code.visitInsn(Opcodes.ARETURN);
        code.visitLabel(off);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitInsn(Opcodes.ARETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        owner = name;
        hasFrames = (version & 0xffff) >= Opcodes.V1_6;
        super.visit(version, access, name, signature, parent, interfaces);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
        Integer locals = maxLocals.get(name + descriptor);
        if (locals == null || (access & (Opcodes.ACC_STATIC | Opcodes.ACC_BRIDGE)) != 0) {
            return code;
        }
        for (Probe probe : probes) {
            if (probe.matches(name, Type.getArgumentCount(descriptor)) && fits(probe.kind, descriptor)) {
                missing.remove(probe);
                return new Method(code, probe.kind, name, descriptor, locals);
            }
        }
        return code;
    }

    private static boolean fits(Probe.Kind kind, String descriptor) {
        switch (kind) {
            case BORROW:
            case RETURNS_PAST_TAP:
                return Type.getReturnType(descriptor).getSort() == Type.OBJECT;
            case RETURN:
                return descriptor.startsWith("(L") && descriptor.endsWith(")V");
            default:
                return true;
        }
    }

    private static Map<String, Integer> maxLocalsOf(ClassReader reader) {
        Map<String, Integer> found = new HashMap<>();
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(int access, String name, String descriptor, String s, String[] t) {
                        return new MethodVisitor(Opcodes.ASM9) {
                            @Override
                            public void visitMaxs(int stack, int locals) {
                                found.put(name + descriptor, locals);
                            }
                        };
                    }
                },
                ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return found;
    }

    private final class Method extends MethodVisitor {
        private final Probe.Kind kind;
        private final String name;
        private final String descriptor;
        private final Label start = new Label();

        /** The first local that the method does not use, which holds the token of a borrow or a return. */
        private final int token;

        Method(MethodVisitor next, Probe.Kind kind, String name, String descriptor, int token) {
            super(Opcodes.ASM9, next);
            this.kind = kind;
            this.name = name;
            this.descriptor = descriptor;
            this.token = token;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (kind == Probe.Kind.BORROW || kind == Probe.Kind.START || kind == Probe.Kind.LEND) {
                super.visitVarInsn(Opcodes.ALOAD, 0);
                super.visitInsn(Opcodes.ACONST_NULL);
                report(kind == Probe.Kind.BORROW ? Event.BORROW : kind == Probe.Kind.LEND ? Event.LEND : Event.START);
                super.visitVarInsn(Opcodes.ASTORE, token);
                super.visitLabel(start);
            } else if (kind == Probe.Kind.RETURN) {
                super.visitVarInsn(Opcodes.ALOAD, 0);
                super.visitVarInsn(Opcodes.ALOAD, 1);
                report(Event.RETURN);
                super.visitInsn(Opcodes.DUP);
                super.visitVarInsn(Opcodes.ASTORE, token);
                super.visitFieldInsn(Opcodes.GETSTATIC, "java/lang/Boolean", "FALSE", "Ljava/lang/Boolean;");
                super.visitJumpInsn(Opcodes.IF_ACMPNE, start);
                super.visitInsn(Opcodes.RETURN);
                super.visitLabel(start);
                Object[] parameters = parameters();
                frame(withToken(parameters, parameters.length));
                // The method may begin with a frame of its own, and two cannot share an instruction.
                super.visitInsn(Opcodes.NOP);
            }
        }

        @Override
        public void visitFrame(int type, int count, Object[] locals, int depth, Object[] stack) {
            Object[] all = reportsEnd() ? withToken(locals, count) : Arrays.copyOf(locals, count);
            super.visitFrame(type, all.length, all, depth, stack);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.ARETURN && kind == Probe.Kind.BORROW) {
                reportOutcome(Event.BORROWED);
            } else if (opcode == Opcodes.RETURN && kind == Probe.Kind.RETURN) {
                super.visitInsn(Opcodes.ACONST_NULL);
                reportOutcome(Event.RETURNED);
                super.visitInsn(Opcodes.POP);
            } else if (opcode == Opcodes.ARETURN && kind == Probe.Kind.RETURNS_PAST_TAP) {
                filter(Type.getReturnType(descriptor), Event.UNWRAP_CONNECTION);
            }
            super.visitInsn(opcode);
        }

        @Override
        public void visitFieldInsn(int opcode, String holder, String field, String type) {
            super.visitFieldInsn(opcode, holder, field, type);
            if (opcode == Opcodes.GETFIELD) {
                afterRead(Type.getType(type));
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String holder, String method, String type, boolean onInterface) {
            super.visitMethodInsn(opcode, holder, method, type, onInterface);
            afterRead(Type.getReturnType(type));
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            if (reportsEnd()) {
                Label failed = new Label();
                super.visitLabel(failed);
                // Added last, so that the method's own handlers come first.
                super.visitTryCatchBlock(start, failed, failed, null);
                frame(withToken(new Object[0], 0), "java/lang/Throwable");
                reportOutcome(kind == Probe.Kind.BORROW ? Event.FAILED : Event.RETURNED);
                super.visitInsn(Opcodes.ATHROW);
            }
            super.visitMaxs(stack + 4, locals + 1);
        }

        private boolean reportsEnd() {
            return kind == Probe.Kind.BORROW || kind == Probe.Kind.RETURN;
        }

        private void afterRead(Type type) {
            String value = type.getDescriptor();
            if (kind == Probe.Kind.READS_PAST_TAPS
                    && (value.startsWith("Ljava/sql/") || value.equals("Ljava/lang/Object;"))) {
                filter(type, name.startsWith("isWrapperFor") ? Event.PEEK : Event.UNWRAP);
            }
        }

        /** Replaces the value on top of the stack with the handler's. */
        private void filter(Type type, Event event) {
            super.visitInsn(Opcodes.DUP);
            report(event);
            super.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
        }

        /** Leaves the result or exception on top of the stack. */
        private void reportOutcome(Event event) {
            super.visitInsn(Opcodes.DUP);
            super.visitVarInsn(Opcodes.ALOAD, token);
            super.visitInsn(Opcodes.SWAP);
            report(event);
            super.visitInsn(Opcodes.POP);
        }

        private void report(Event event) {
            super.visitIntInsn(Opcodes.BIPUSH, event.ordinal());
            super.visitMethodInsn(Opcodes.INVOKESTATIC, bridge, "report", REPORT, false);
        }

        private void frame(Object[] locals, Object... stack) {
            if (hasFrames) {
                super.visitFrame(Opcodes.F_NEW, locals.length, locals, stack.length, stack);
            }
        }

        private Object[] withToken(@Nullable Object[] locals, int count) {
            List<Object> all = new ArrayList<>();
            int slot = 0;
            for (int i = 0; slot < token; i++) {
                Object local = i < count && locals[i] != null ? locals[i] : Opcodes.TOP;
                all.add(local);
                slot += Opcodes.LONG.equals(local) || Opcodes.DOUBLE.equals(local) ? 2 : 1;
            }
            all.add(OBJECT);
            return all.toArray();
        }

        private Object[] parameters() {
            List<Object> locals = new ArrayList<>();
            locals.add(owner);
            for (Type type : Type.getArgumentTypes(descriptor)) {
                int sort = type.getSort();
                locals.add(
                        sort >= Type.ARRAY
                                ? type.getInternalName()
                                : sort == Type.LONG
                                        ? Opcodes.LONG
                                        : sort == Type.DOUBLE
                                                ? Opcodes.DOUBLE
                                                : sort == Type.FLOAT ? Opcodes.FLOAT : Opcodes.INTEGER);
            }
            return locals.toArray();
        }
    }
}
