use typeshade::prelude::*;

const INPUTS: [(Vec4, Vec3); 1] = [(vec4(1.0, 2.0, 3.0, 4.0), vec3(5.0, 6.0, 7.0))];

#[test]
fn reading() {
    macro_rules! each {
        ($($name:ident)*) => { agree!(INPUTS, |v: Vec4, new: Vec3| $(v.$name()),*) };
    }
    each! {
        xx xy xz xw yx yy yz yw zx zy zz zw wx wy wz ww xxx xxy xxz xxw xyx xyy xyz xyw xzx xzy
        xzz xzw xwx xwy xwz xww yxx yxy yxz yxw yyx yyy yyz yyw yzx yzy yzz yzw ywx ywy ywz yww
        zxx zxy zxz zxw zyx zyy zyz zyw zzx zzy zzz zzw zwx zwy zwz zww wxx wxy wxz wxw wyx wyy
        wyz wyw wzx wzy wzz wzw wwx wwy wwz www xxxx xxxy xxxz xxxw xxyx xxyy xxyz xxyw xxzx xxzy
        xxzz xxzw xxwx xxwy xxwz xxww xyxx xyxy xyxz xyxw xyyx xyyy xyyz xyyw xyzx xyzy xyzz xyzw
        xywx xywy xywz xyww xzxx xzxy xzxz xzxw xzyx xzyy xzyz xzyw xzzx xzzy xzzz xzzw xzwx xzwy
        xzwz xzww xwxx xwxy xwxz xwxw xwyx xwyy xwyz xwyw xwzx xwzy xwzz xwzw xwwx xwwy xwwz xwww
        yxxx yxxy yxxz yxxw yxyx yxyy yxyz yxyw yxzx yxzy yxzz yxzw yxwx yxwy yxwz yxww yyxx yyxy
        yyxz yyxw yyyx yyyy yyyz yyyw yyzx yyzy yyzz yyzw yywx yywy yywz yyww yzxx yzxy yzxz yzxw
        yzyx yzyy yzyz yzyw yzzx yzzy yzzz yzzw yzwx yzwy yzwz yzww ywxx ywxy ywxz ywxw ywyx ywyy
        ywyz ywyw ywzx ywzy ywzz ywzw ywwx ywwy ywwz ywww zxxx zxxy zxxz zxxw zxyx zxyy zxyz zxyw
        zxzx zxzy zxzz zxzw zxwx zxwy zxwz zxww zyxx zyxy zyxz zyxw zyyx zyyy zyyz zyyw zyzx zyzy
        zyzz zyzw zywx zywy zywz zyww zzxx zzxy zzxz zzxw zzyx zzyy zzyz zzyw zzzx zzzy zzzz zzzw
        zzwx zzwy zzwz zzww zwxx zwxy zwxz zwxw zwyx zwyy zwyz zwyw zwzx zwzy zwzz zwzw zwwx zwwy
        zwwz zwww wxxx wxxy wxxz wxxw wxyx wxyy wxyz wxyw wxzx wxzy wxzz wxzw wxwx wxwy wxwz wxww
        wyxx wyxy wyxz wyxw wyyx wyyy wyyz wyyw wyzx wyzy wyzz wyzw wywx wywy wywz wyww wzxx wzxy
        wzxz wzxw wzyx wzyy wzyz wzyw wzzx wzzy wzzz wzzw wzwx wzwy wzwz wzww wwxx wwxy wwxz wwxw
        wwyx wwyy wwyz wwyw wwzx wwzy wwzz wwzw wwwx wwwy wwwz wwww
    }
    agree!(
        INPUTS,
        |v: Vec4, new: Vec3| new.as_ivec3().zxy(),
        v.xy().as_uvec2().yyx(),
        Vec3A::from(new).zzxy()
    );
}

#[test]
fn writing() {
    macro_rules! each {
        ($lanes:ident: $($name:ident)*) => { agree!(INPUTS, |v: Vec4, new: Vec3| $(v.$name(new.$lanes())),*) };
    }
    each! { xy:
        with_xy with_xz with_xw with_yx with_yz with_yw with_zx with_zy with_zw with_wx with_wy
        with_wz
    }
    each! { xyz:
        with_xyz with_xyw with_xzy with_xzw with_xwy with_xwz with_yxz with_yxw with_yzx with_yzw
        with_ywx with_ywz with_zxy with_zxw with_zyx with_zyw with_zwx with_zwy with_wxy with_wxz
        with_wyx with_wyz with_wzx with_wzy
    }
}
