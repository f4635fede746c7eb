package dev.fleetbridge.cli.cache;

import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_MethodType;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Makes Scala's functions ordinary lambdas, where its compiler made them serializable. No node uses
 * Java serialization.
 */
final class PlainLambdas {
  private static final Pattern SCALA_FUNCTION =
      Pattern.compile("Lscala/(Function\\d+|runtime/java8/JFunction[\\w$]+);");
  private static final int PLAIN_ARGUMENTS = 3;
  private static final DirectMethodHandleDesc PLAIN_FACTORY =
      ConstantDescs.ofCallsiteBootstrap(
          ClassDesc.of("java.lang.invoke.LambdaMetafactory"),
          "metafactory",
          CD_CallSite,
          CD_MethodType,
          CD_MethodHandle,
          CD_MethodType);

  /** Working out new stack maps would need libraries that Pekko can do without. */
  private static final ClassFile CLASS_FILES =
      ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

  private PlainLambdas() {}

  /** Empty if the class makes no lambda. */
  static Optional<byte[]> copyOf(ClassModel original) {
    return original.constantPool().bootstrapMethodCount() == 0
        ? Optional.empty()
        : Optional.of(withPlainFunctions(original));
  }

  private static byte[] withPlainFunctions(ClassModel original) {
    return CLASS_FILES.transformClass(
        original,
        ClassTransform.transformingMethods(
            (method, part) -> {
              if (part instanceof CodeModel code && isToBeChanged(code)) {
                method.withCode(
                    copy -> {
                      code.forEach(element -> copyPlainly(element, copy));
                      code.findAttribute(Attributes.stackMapTable()).ifPresent(copy::with);
                    });
              } else {
                method.with(part);
              }
            }));
  }

  /** JDK 25 cannot copy a table switch that ends at the largest int, so none is touched. */
  private static boolean isToBeChanged(CodeModel code) {
    return code.elementStream().anyMatch(PlainLambdas::makesFunction)
        && code.elementStream().noneMatch(TableSwitchInstruction.class::isInstance);
  }

  /** Another interface may need the bridge methods that only the serializable form can have. */
  private static boolean makesFunction(CodeElement element) {
    return element instanceof InvokeDynamicInstruction site
        && site.bootstrapMethod().methodName().equals("altMetafactory")
        && SCALA_FUNCTION.matcher(site.typeSymbol().returnType().descriptorString()).matches();
  }

  private static void copyPlainly(CodeElement element, CodeBuilder copy) {
    if (element instanceof InvokeDynamicInstruction site && makesFunction(site)) {
      copy.invokedynamic(
          DynamicCallSiteDesc.of(
              PLAIN_FACTORY,
              site.name().stringValue(),
              site.typeSymbol(),
              site.bootstrapArgs().subList(0, PLAIN_ARGUMENTS).toArray(ConstantDesc[]::new)));
    } else {
      copy.with(element);
    }
  }
}
