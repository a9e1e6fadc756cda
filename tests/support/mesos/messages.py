"""The protobuf messages that calls are made of.

A field reads name:type, then ! if required, * if repeated, or =default. Fields stand in the order
of their numbers. An Object is passed on unread.
"""

TERMINAL = {
    f"TASK_{name}" for name in ("FINISHED", "FAILED", "KILLED", "ERROR", "LOST", "DROPPED", "GONE")
} | {"TASK_GONE_BY_OPERATOR"}

ENUMS = {
    "SchedulerCallType": """UNKNOWN SUBSCRIBE TEARDOWN ACCEPT DECLINE ACCEPT_INVERSE_OFFERS
        DECLINE_INVERSE_OFFERS REVIVE KILL SHUTDOWN ACKNOWLEDGE ACKNOWLEDGE_OPERATION_STATUS
        RECONCILE RECONCILE_OPERATIONS MESSAGE REQUEST SUPPRESS UPDATE_FRAMEWORK""",
    "ExecutorCallType": "UNKNOWN SUBSCRIBE UPDATE MESSAGE HEARTBEAT",
    "CapabilityType": """UNKNOWN REVOCABLE_RESOURCES TASK_KILLING_STATE GPU_RESOURCES
        SHARED_RESOURCES PARTITION_AWARE MULTI_ROLE RESERVATION_REFINEMENT REGION_AWARE""",
    "OperationType": """UNKNOWN LAUNCH LAUNCH_GROUP RESERVE UNRESERVE CREATE DESTROY GROW_VOLUME
        SHRINK_VOLUME CREATE_DISK DESTROY_DISK""",
    "ValueType": "SCALAR RANGES SET TEXT",
    "ReservationType": "UNKNOWN STATIC DYNAMIC",
    "ExecutorType": "UNKNOWN DEFAULT CUSTOM",
    "VariableType": "UNKNOWN VALUE SECRET",
    "ContainerType": "DOCKER MESOS",
    "ImageType": "APPC DOCKER",
    "Network": "HOST BRIDGE NONE USER",
    "Mode": "RW RO",
    "Source": "SOURCE_MASTER SOURCE_AGENT SOURCE_EXECUTOR",
    "State": " ".join(TERMINAL)
    + " TASK_STAGING TASK_STARTING TASK_RUNNING TASK_KILLING TASK_UNREACHABLE TASK_UNKNOWN",
    "Reason": " ".join(
        f"REASON_{name}"
        for name in """COMMAND_EXECUTOR_FAILED CONTAINER_LAUNCH_FAILED CONTAINER_LIMITATION
        CONTAINER_LIMITATION_DISK CONTAINER_LIMITATION_MEMORY
        CONTAINER_PREEMPTED CONTAINER_UPDATE_FAILED MAX_COMPLETION_TIME_REACHED
        EXECUTOR_REGISTRATION_TIMEOUT EXECUTOR_REREGISTRATION_TIMEOUT EXECUTOR_TERMINATED
        EXECUTOR_UNREGISTERED FRAMEWORK_REMOVED GC_ERROR INVALID_FRAMEWORKID INVALID_OFFERS
        IO_SWITCHBOARD_EXITED MASTER_DISCONNECTED RECONCILIATION RESOURCES_UNKNOWN
        AGENT_DISCONNECTED AGENT_DRAINING AGENT_REMOVED AGENT_REMOVED_BY_OPERATOR
        AGENT_REREGISTERED AGENT_RESTARTED AGENT_UNKNOWN TASK_KILLED_DURING_LAUNCH
        TASK_CHECK_STATUS_UPDATED TASK_HEALTH_CHECK_STATUS_UPDATED TASK_GROUP_INVALID
        TASK_GROUP_UNAUTHORIZED TASK_INVALID TASK_UNAUTHORIZED TASK_UNKNOWN""".split()  # noqa: SIM905
    ),
}

MESSAGES = {
    "SchedulerCall": """framework_id:Id type:SchedulerCallType subscribe:Subscribe accept:Accept
        decline:Decline kill:Kill shutdown:Shutdown acknowledge:Acknowledge reconcile:Reconcile
        message:Message request:Object revive:Roles suppress:Roles""",
    "Subscribe": "framework_info:FrameworkInfo! suppressed_roles:string*",
    "Accept": "offer_ids:Id* operations:Operation* filters:Filters",
    "Decline": "offer_ids:Id* filters:Filters",
    "Kill": "task_id:Id! agent_id:Id kill_policy:KillPolicy",
    "Shutdown": "executor_id:Id! agent_id:Id!",
    "Acknowledge": "agent_id:Id! task_id:Id! uuid:bytes!",
    "Reconcile": "tasks:ReconciledTask*",
    "ReconciledTask": "task_id:Id! agent_id:Id",
    "Message": "agent_id:Id! executor_id:Id! data:bytes!",
    "Roles": "roles:string*",
    "Filters": "refuse_seconds:double",
    "Operation": "type:OperationType launch:Launch id:Id",
    "Launch": "task_infos:TaskInfo*",
    "ExecutorCall": """executor_id:Id! framework_id:Id! type:ExecutorCallType
        subscribe:ExecutorSubscribe update:Update message:ExecutorMessage""",
    "ExecutorSubscribe": "unacknowledged_tasks:TaskInfo* unacknowledged_updates:Update*",
    "Update": "status:TaskStatus!",
    "ExecutorMessage": "data:bytes!",
    "Id": "value:string!",
    "FrameworkInfo": """user:string! name:string! id:Id failover_timeout:double=0.0
        checkpoint:bool=false role:string hostname:string principal:string webui_url:string
        capabilities:Capability* labels:Labels roles:string* offer_filters:Object""",
    "Capability": "type:CapabilityType",
    "TaskInfo": """name:string! task_id:Id! agent_id:Id! resources:Resource* executor:ExecutorInfo
        data:bytes command:CommandInfo health_check:Object container:ContainerInfo labels:Labels
        discovery:Object kill_policy:KillPolicy check:Object max_completion_time:Duration
        limits:Object""",
    "ExecutorInfo": """executor_id:Id! data:bytes resources:Resource* command:CommandInfo
        framework_id:Id name:string source:string container:ContainerInfo discovery:Object
        shutdown_grace_period:Duration labels:Labels type:ExecutorType""",
    "CommandInfo": """uris:Uri* environment:Environment value:string user:string shell:bool=true
        arguments:string*""",
    "Uri": "value:string! executable:bool extract:bool=true cache:bool output_file:string",
    "Environment": "variables:Variable*",
    "Variable": 'name:string! value:string type:VariableType="VALUE" secret:Object',
    "ContainerInfo": """type:ContainerType! volumes:Volume* docker:DockerInfo hostname:string
        mesos:MesosInfo network_infos:Object* linux_info:Object rlimit_info:Object
        tty_info:Object""",
    "DockerInfo": """image:string! network:Network port_mappings:Object* privileged:bool
        parameters:Parameter* force_pull_image:bool volume_driver:string""",
    "Parameter": "key:string! value:string!",
    "MesosInfo": "image:Image",
    "Image": "type:ImageType! appc:ImageName docker:ImageName cached:bool",
    "ImageName": "name:string!",
    "Volume": "container_path:string! host_path:string mode:Mode! image:Image source:Object",
    "Resource": """name:string! type:ValueType! scalar:Scalar ranges:Ranges set:Object role:string
        disk:Object reservation:Reservation revocable:Object shared:Object
        allocation_info:Allocation reservations:Reservation*""",
    "Scalar": "value:double!",
    "Ranges": "range:Range*",
    "Range": "begin:int! end:int!",
    "Reservation": "principal:string labels:Labels role:string type:ReservationType",
    "Allocation": "role:string",
    "Labels": "labels:Label*",
    "Label": "key:string! value:string",
    "KillPolicy": "grace_period:Duration",
    "Duration": "nanoseconds:int!",
    "TaskStatus": """task_id:Id! state:State! data:bytes message:string agent_id:Id
        timestamp:double executor_id:Id healthy:bool source:Source reason:Reason uuid:bytes
        labels:Labels container_status:Object check_status:Object limitation:Object""",
}
