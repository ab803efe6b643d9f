---- MODULE Variants ----
\* A variant is a function from its tag to its value.
UNIT == "U_OF_UNIT"
Variant(tag, value) == [only \in {tag} |-> value]
VariantTag(variant) == CHOOSE tag \in DOMAIN variant : TRUE
VariantGetUnsafe(tag, variant) == variant[tag]
VariantGetOrElse(tag, variant, default) == IF tag \notin DOMAIN variant THEN default ELSE variant[tag]
VariantFilter(tag, variants) == {tagged[tag] : tagged \in {variant \in variants : tag \in DOMAIN variant}}
====
