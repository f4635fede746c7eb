package dev.fleetbridge.protocol;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import dev.fleetbridge.protocol.shape.Key;
import dev.fleetbridge.protocol.shape.Shapes;
import java.lang.reflect.RecordComponent;

/** Writes a record's components under the names by which they are read. */
final class ShapeNaming extends PropertyNamingStrategies.SnakeCaseStrategy {
  private static final long serialVersionUID = 1;

  @Override
  public String nameForGetterMethod(MapperConfig<?> config, AnnotatedMethod method, String name) {
    Class<?> owner = method.getDeclaringClass();
    for (RecordComponent component :
        owner.isRecord() ? owner.getRecordComponents() : new RecordComponent[0]) {
      if (component.getName().equals(name)
          && (component.isAnnotationPresent(Key.class) || owner.isAnnotationPresent(Key.class))) {
        return Shapes.nameOf(component);
      }
    }
    return translate(name);
  }
}
